"""The pages, plots and pictures that show runs."""

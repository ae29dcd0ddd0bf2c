# The realistic arm, with a sprung pen over an A4 sheet that is 3 mm out of flat.
surface: warped.csv
pen_stiffness_n_m: 1000
pen_travel_m: 0.005

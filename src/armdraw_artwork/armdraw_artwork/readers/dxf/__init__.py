"""A DXF reader, on ezdxf: the model space as it is seen from above.

``reader`` walks the blocks and layers, and ``curves`` gives each entity's lines.
"""

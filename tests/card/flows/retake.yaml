# test_goldens.py makes the pages and gives their address.
base_url: http://localhost
fonts: ../../../golden/site/fonts
viewport: 1100x760
color_schemes: [light, dark]

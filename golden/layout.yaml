# One flow, four runs.
viewports: [1024x720, 390x720]
color_schemes: [light, dark]
steps:
  - launch: /index.html
    name: top
  - scroll_down:
    name: scrolled

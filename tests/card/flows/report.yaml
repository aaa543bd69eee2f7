viewport: 1100x900
steps:
  - launch: /report.html
    name: side-by-side
  - click: {selector: button.finding}
    name: zoomed
  - click: {text: Fit}
    compare: false
  - click: {text: Slider}
    name: slider

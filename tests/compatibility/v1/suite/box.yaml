serve: site
viewport: 160x100
tape: [/color.txt]
steps:
  - launch: /index.html
    name: narrow
  - click: 10,10

base_url: localhost:3000
viewports: [1024x720, 390x720]
settling: {quiet: 200ms}
mask: ["#ad", "0,0,20,20"]
steps:
  - launch: &home about:blank
  - click: {selector: "#buy", count: 2}
    name: bought
  - {action: click, coordinate: "450,300"}
  - type: hello
  - press: Control+a
  - drag: {from: "10,10", to: [90, 90]}
  - wait: 1500ms
  - navigate: *home
  - scroll_down

# The plants fail to load once, and trying again brings them.
mocks:
  - {request: GET /plants.json, status: 503, delay: 800ms, times: 1}
steps:
  - launch: /index.html
    name: outage
  - expect: {role: alert, has_text: "We cannot reach the greenhouse*"}
  - click: {role: link, name: Try again}
    compare: false
  - expect: {role: button, name: Add, count: 6}

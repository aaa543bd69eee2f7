# The search waits 250 ms after the last key, and its results fade in. No step has to wait for either.
steps:
  - launch: /index.html
    compare: false
  - click: {selector: "#search"}
    compare: false
  - type: ca
    name: found
  - type: bbage
    name: nothing

# The search waits 250 ms after the last key, and its results fade in. No step has to wait for either.
steps:
  - launch: /index.html
    compare: false
  - click: {role: searchbox}
    compare: false
  - type: ca
    name: found
  - expect: {selector: .plant, count: 1}
  - type: bbage
    name: nothing

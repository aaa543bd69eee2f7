# Buys a plant. The receipt shows a date and a random number, and both are the same in every check.
steps:
  - launch: /index.html
    name: shop
  - click: {role: button, name: Add, within: {role: listitem, name: Monstera}}
    name: added
  - expect: {role: row, name: Total, has_text: Total $99.40}
  - click: {role: button, name: Buy now}
    name: receipt
  - expect: {role: dialog, has_text: "*Order * arrives by *"}

# Buys a plant. The receipt shows a date and a random number, and both are the same in every check.
steps:
  - launch: /index.html
    name: shop
  - click: {selector: "#monstera .add"}
    name: added
  - click: {text: Buy now}
    name: receipt

# The plant finder has a race, which `retake shake` finds.
serve: ../../golden/site
steps:
  - launch: /finder.html
  - fill: {role: searchbox, value: aloe}
  - fill: {role: searchbox, value: snake}

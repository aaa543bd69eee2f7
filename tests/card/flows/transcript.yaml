steps:
  - launch: /transcript.html#step=7
    name: error
  - resize: 380x760
    name: narrow

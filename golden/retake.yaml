# Defaults for every flow in this folder.
serve: site
fonts: site/fonts

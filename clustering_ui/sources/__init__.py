"""Where data come from: the catalogue's picker, drawings, uploads and pictures."""

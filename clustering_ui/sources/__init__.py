"""Where data come from: the catalogue, a drawing or an upload."""

"""The backend that runs the networks of `scirel.modeling` in torch."""

"""Loading a saved model and predicting with it: preprocessing, a backend, and decoding."""

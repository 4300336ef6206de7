"""The validated types of the config, the recipes and the experiment tables."""

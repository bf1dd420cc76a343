"""The notes that the classifier learns from, and the scripts that train and measure it."""

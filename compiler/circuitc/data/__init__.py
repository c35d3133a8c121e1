"""Tables and images, their splits, and the map from values to volts."""

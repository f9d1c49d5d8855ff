"""Tools around the features: the doctor, the demo and set-up."""

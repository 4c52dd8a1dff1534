"""Networks that tell the stance of a text toward a target."""

"""The loops of the collector, compiled to native code. Only a cold run imports them."""

"""The built-in process kits, installed as circuitc.pdk. Each folder is data only."""

"""How a launch tells its nodes that they are a simulation, which must keep off real heads."""

SIMULATED = "ICU_SIMULATED"
"""With this variable set, `simulator` and `expression` look out for a real head."""
WAY_ROUND = "add force:=true"

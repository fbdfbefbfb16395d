"""The browser view. It knows values and viser; `ros/viewing` joins it to the other nodes."""

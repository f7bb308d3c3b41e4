"""What is wrong with a context. Each detector is a function of a scene."""

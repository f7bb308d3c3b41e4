"""The request shapes of model APIs, shared by the clients that speak them."""

-- What FiveM allows.
Limits = {
  --- Bytes a second for a latent event. A server takes 75 packets a second from a client, of 2,047 bytes each. That
  --- holds in both directions, since a client acknowledges each packet with one of its own.
  LATENT_RATE = 120000,
  --- The game gives up on an HTTP request whose answer has not begun by then.
  HTTP_SECONDS = 5,
}

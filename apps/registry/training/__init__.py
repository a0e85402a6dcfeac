"""What a training team asks of many episodes: what to train on, whether a score is real, what may ship."""

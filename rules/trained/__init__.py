"""Two small trained readers that give a text its labels together. Notes and replies each have weights of their own."""

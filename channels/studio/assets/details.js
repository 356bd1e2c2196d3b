// The fields on the design card.

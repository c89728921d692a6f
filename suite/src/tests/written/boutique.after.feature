# language: fr
Fonctionnalité: Boutique
  Scénario: Un
	# Lorsqu'Do it
	Lorsqu'Click "A"
	Et Verify "a, b: c" is visible
	# Alors All is well
	Alors Verify "A" is visible
	Et Verify there are no console errors

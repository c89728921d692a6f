# language: fr
Fonctionnalité: Boutique
  Scénario: Un
	Lorsqu'Do it
	Alors All is well

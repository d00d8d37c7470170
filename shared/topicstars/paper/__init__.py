"""The method of Dai, Spasić and Andrès as published, against which the default is measured."""

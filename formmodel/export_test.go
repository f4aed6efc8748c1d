package formmodel

// The trainer sees forms as the classifier does.
var (
	FeaturesOf = featuresOf
	ClassifyBy = classify
)

use std::ops::Range;

use crate::weights::MAX_CLASSES;
use crate::{Error, Feature};

/// A training set: lists of features, each with its class and weight. Training checks them.
#[derive(Debug, Clone)]
pub struct Examples {
    classes: usize,
    pub(crate) features: Vec<Feature>,
    /// The value of each feature. Those beyond the end are 1.
    pub(crate) values: Vec<f32>,
    ends: Vec<usize>,
    pub(crate) labels: Vec<usize>,
    pub(crate) weights: Vec<f32>,
}

impl Examples {
    /// An empty set whose classes are `0..classes`. [`Binary`](crate::Binary) needs two.
    pub fn new(classes: usize) -> Self {
        let (features, values, ends, labels, weights) = Default::default();
        Self { classes, features, values, ends, labels, weights }
    }

    /// Adds an example that counts `weight` times.
    pub fn push(&mut self, features: &[Feature], class: usize, weight: f32) {
        self.features.extend_from_slice(features);
        self.ends.push(self.features.len());
        self.labels.push(class);
        self.weights.push(weight);
    }

    /// Adds an example with features of value 1 and `valued` ones of any value.
    pub fn push_valued(
        &mut self,
        features: &[Feature],
        valued: &[(Feature, f32)],
        class: usize,
        weight: f32,
    ) {
        for &(feature, value) in valued {
            self.values.resize(self.features.len(), 1.0);
            self.features.push(feature);
            self.values.push(value);
        }
        self.push(features, class, weight);
    }

    /// Moves the examples of `other` to the end. The number of classes stays this set's.
    pub fn append(&mut self, other: Examples) {
        let offset = self.features.len();
        if !other.values.is_empty() {
            self.values.resize(offset, 1.0);
            self.values.extend(other.values);
        }
        self.features.extend(other.features);
        self.ends.extend(other.ends.iter().map(|end| end + offset));
        self.labels.extend(other.labels);
        self.weights.extend(other.weights);
    }

    /// The number of examples.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no examples.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.classes
    }

    /// The class of each example.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The weight of each example.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Where an example's features are.
    pub(crate) fn range(&self, example: usize) -> Range<usize> {
        example.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[example]
    }

    /// The value of the feature at a place in `features`.
    #[inline]
    pub(crate) fn value(&self, place: usize) -> f32 {
        self.values.get(place).copied().unwrap_or(1.0)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let classes = self.classes;
        if self.is_empty() {
            return Err(Error::NoExamples);
        }
        if !(1..=MAX_CLASSES).contains(&classes) {
            return Err(Error::ClassCount(classes));
        }
        if let Some(example) = self.labels.iter().position(|&class| class >= classes) {
            return Err(Error::ClassOutOfRange { example, class: self.labels[example], classes });
        }
        let bad_weight = self.weights.iter().position(|weight| !(0.0..=f32::MAX).contains(weight));
        let bad_value = self.values.iter().position(|value| !value.is_finite());
        let bad_value = bad_value.map(|place| self.ends.partition_point(|&end| end <= place));
        bad_weight.or(bad_value).map_or(Ok(()), |example| Err(Error::BadWeight(example)))
    }
}

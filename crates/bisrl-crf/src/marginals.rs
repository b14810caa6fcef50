use crate::Lattice;
use crate::transitions::Transitions;

/// The probabilities of labels in one sequence. What lies out of range has probability 0.
#[derive(Debug, Clone, Copy)]
pub struct Marginals<'a> {
    pub(crate) lattice: &'a Lattice,
    pub(crate) transitions: &'a Transitions,
}

impl<'a> Marginals<'a> {
    /// The logarithm of the sum of `e^score` over all labellings.
    pub fn log_partition(&self) -> f64 {
        self.lattice.log_partition
    }

    /// The probability that an item has a label.
    #[inline]
    pub fn token(&self, item: usize, label: usize) -> f32 {
        self.run(item, [label])
    }

    /// The probability that the items from `start` have these labels.
    #[inline]
    pub fn run(&self, start: usize, labels: impl IntoIterator<Item = usize>) -> f32 {
        let mut labels = labels.into_iter();
        let Some(first) = labels.next() else { return 1.0 };
        let run =
            labels.try_fold(self.begin(start, first), |run, label| Some(self.extend(run?, label)));
        self.probability(run.flatten())
    }

    /// The probability that `start..end` is exactly one segment of a BIO labelling: `first`, then
    /// `inside` up to `end`, and not `inside` there.
    #[inline]
    pub fn span(&self, start: usize, end: usize, first: usize, inside: usize) -> f32 {
        let Some(rest) = end.checked_sub(start).and_then(|length| length.checked_sub(1)) else {
            return 0.0;
        };
        self.spans_from(start, first, inside, 0.0).nth(rest).map_or(0.0, |span| span.1)
    }

    /// Each end of a segment that begins at `start`, with its probability as in
    /// [`span`](Self::span), in constant time for each. It stops once all longer segments
    /// together have less than `floor`.
    #[inline]
    pub fn spans_from(
        self,
        start: usize,
        first: usize,
        inside: usize,
        floor: f32,
    ) -> impl Iterator<Item = (usize, f32)> + 'a {
        let mut run = self.begin(start, first);
        let mut reaching = self.probability(run);
        std::iter::from_fn(move || {
            let current = run.filter(|_| reaching >= floor)?;
            run = self.extend(current, inside);
            let total = std::mem::replace(&mut reaching, self.probability(run));
            Some((current.item + 1, (total - reaching).max(0.0)))
        })
    }

    #[inline]
    fn begin(&self, item: usize, label: usize) -> Option<Run> {
        let place = self.place(item, label)?;
        Some(Run { item, label, place, forward: self.lattice.alpha[place] })
    }

    #[inline]
    fn extend(&self, run: Run, label: usize) -> Option<Run> {
        let place = self.place(run.item + 1, label)?;
        let step = self.transitions.forward[run.label * self.lattice.stride + label];
        let forward = run.forward * (step * self.lattice.factors[place]);
        Some(Run { item: run.item + 1, label, place, forward })
    }

    #[inline]
    fn probability(&self, run: Option<Run>) -> f32 {
        run.map_or(0.0, |run| (run.forward * self.lattice.beta[run.place]).min(1.0))
    }

    #[inline]
    fn place(&self, item: usize, label: usize) -> Option<usize> {
        (item < self.lattice.length && label < self.lattice.labels)
            .then(|| item * self.lattice.stride + label)
    }
}

/// The last state of a run of labels, with the forward sum over the paths that contain the run.
#[derive(Clone, Copy)]
struct Run {
    item: usize,
    label: usize,
    place: usize,
    forward: f32,
}

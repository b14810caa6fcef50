use std::ops::Not;

/// A binary variable of a [`Graph`](crate::Graph). `!variable` is its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(pub(crate) u32);

impl Variable {
    /// The variable's place in an assignment: variables count from 0 in the order added.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A variable or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    /// The literal that holds when the variable at `index` has `value`.
    #[inline]
    pub(crate) fn new(index: usize, value: bool) -> Self {
        Self((index as u32) << 1 | u32::from(!value))
    }

    /// The variable that it is about.
    #[inline]
    pub fn variable(self) -> Variable {
        Variable(self.0 >> 1)
    }

    /// Whether it holds when its variable is false.
    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// The index of its variable.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.variable().index()
    }

    /// Its place in a table with two entries for each variable.
    #[inline]
    pub(crate) fn slot(self) -> usize {
        self.0 as usize
    }

    /// Turns a score for the variable into a score for the literal, or back.
    #[inline]
    pub(crate) fn signed(self, score: f64) -> f64 {
        f64::from_bits(score.to_bits() ^ u64::from(self.0) << 63)
    }

    /// Turns a marginal of the variable into one of the literal, or back.
    #[inline]
    pub(crate) fn marginal(self, marginal: f64) -> f64 {
        f64::from(self.0 & 1) + self.signed(marginal)
    }

    #[inline]
    pub(crate) fn holds(self, assignment: &[bool]) -> bool {
        assignment[self.index()] != self.is_negated()
    }
}

impl From<Variable> for Literal {
    #[inline]
    fn from(variable: Variable) -> Self {
        Self::new(variable.index(), true)
    }
}

impl Not for Variable {
    type Output = Literal;

    #[inline]
    fn not(self) -> Literal {
        !Literal::from(self)
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

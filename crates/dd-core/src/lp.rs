use std::io::{self, Write};

use crate::Graph;
use crate::linear::Count;

/// Some readers limit the length of a line.
const TERMS_PER_LINE: usize = 8;

impl Graph {
    /// Writes the graph as an integer program in the CPLEX LP format. The variable with index `i`
    /// is named `xi`.
    ///
    /// # Errors
    /// If writing fails, or with [`io::ErrorKind::InvalidInput`] if the graph is not well formed.
    pub fn write_lp(&self, mut out: impl Write) -> io::Result<()> {
        self.check().map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
        write!(out, "Maximize\n score:")?;
        write_sum(&mut out, self.linear.scores.iter().copied().enumerate())?;
        writeln!(out, "\nSubject To")?;
        for (index, &row) in self.linear.rows.iter().enumerate() {
            let (terms, limit) = self.linear.inequality(row);
            let comparison = match row.count {
                Count::AtMostOne => "<=",
                Count::One => "=",
                Count::AtLeastOne => ">=",
            };
            write!(out, " f{index}:")?;
            write_sum(&mut out, terms)?;
            writeln!(out, " {comparison} {limit}")?;
        }
        writeln!(out, "Binary")?;
        for variable in 0..self.n_variables().max(1) {
            writeln!(out, " x{variable}")?;
        }
        writeln!(out, "End")
    }
}

/// The format has no empty sum, so that is written as `0 x0`.
fn write_sum(out: &mut impl Write, terms: impl Iterator<Item = (usize, f64)>) -> io::Result<()> {
    let mut terms = terms.enumerate().peekable();
    if terms.peek().is_none() {
        return write!(out, " 0 x0");
    }
    for (position, (variable, coefficient)) in terms {
        if position > 0 && position % TERMS_PER_LINE == 0 {
            write!(out, "\n ")?;
        }
        let sign = if coefficient < 0.0 { '-' } else { '+' };
        match coefficient.abs() {
            1.0 => write!(out, " {sign} x{variable}")?,
            size => write!(out, " {sign} {size:?} x{variable}")?,
        }
    }
    Ok(())
}

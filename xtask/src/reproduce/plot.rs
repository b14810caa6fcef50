//! Figures, as SVG.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

const SIZE: (u32, u32) = (640, 360);
/// Colours that those with a colour vision deficiency can tell apart.
const COLOURS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];
const FONT: (&str, u32) = ("sans-serif", 16);

/// The names of the axes.
#[derive(Clone, Copy)]
pub(super) struct Axes<'a> {
    pub(super) x: &'a str,
    pub(super) y: &'a str,
}

fn frame<'a, 'b, 'c>(
    area: &'a DrawingArea<SVGBackend<'c>, plotters::coord::Shift>,
) -> Result<ChartBuilder<'a, 'b, SVGBackend<'c>>> {
    area.fill(&WHITE)?;
    let mut builder = ChartBuilder::on(area);
    builder.margin(16).x_label_area_size(44).y_label_area_size(60);
    Ok(builder)
}

pub(super) fn lines(path: &Path, axes: Axes, series: &[(&str, Vec<(f64, f64)>)]) -> Result<()> {
    let points = || series.iter().flat_map(|(_, points)| points);
    let right = points().map(|point| point.0).fold(1.0, f64::max);
    let (low, high) = points()
        .fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point.1), high.max(point.1)));
    let room = 0.15 * (high - low) + 0.1;
    let area = SVGBackend::new(path, SIZE).into_drawing_area();
    let mut chart = frame(&area)?.build_cartesian_2d(0.0..right, low - room..high + room)?;
    let whole = |x: &f64| format!("{x:.0}");
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(FONT)
        .x_label_formatter(&whole)
        .x_desc(axes.x)
        .y_desc(axes.y)
        .draw()?;
    for ((name, points), colour) in series.iter().zip(COLOURS) {
        let line =
            LineSeries::new(points.iter().copied(), colour.filled().stroke_width(2)).point_size(2);
        chart
            .draw_series(line)?
            .label(*name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(2)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerRight)
        .label_font(FONT)
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}

pub(super) fn bars(path: &Path, axes: Axes, values: &[(&str, f64)]) -> Result<()> {
    let high = values.iter().map(|bar| bar.1).fold(1.0, f64::max);
    let area = SVGBackend::new(path, SIZE).into_drawing_area();
    let mut chart =
        frame(&area)?.build_cartesian_2d(-0.5..values.len() as f64 - 0.5, 0.0..1.1 * high)?;
    let name = |x: &f64| {
        let bar = values.get(x.round() as usize).filter(|_| (x - x.round()).abs() < 0.01);
        bar.map_or("", |bar| bar.0).to_owned()
    };
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .label_style(FONT)
        .x_label_formatter(&name)
        .x_desc(axes.x)
        .y_desc(axes.y)
        .draw()?;
    let bar = |(at, bar): (usize, &(&str, f64))| {
        Rectangle::new([(at as f64 - 0.3, 0.0), (at as f64 + 0.3, bar.1)], COLOURS[0].filled())
    };
    chart.draw_series(values.iter().enumerate().map(bar))?;
    Ok(area.present()?)
}

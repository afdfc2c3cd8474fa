//! The P-EPR paper's Table 4 as printed, and its Figures 4 to 6 computed afresh.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::metrics::quantile;
use super::{Experiment, LabReport, Metric, Protocol, StrategyName, run};
use crate::Result;
use crate::chart::{BoxPlot, LineChart, Series};
use crate::history::Evidence;
use crate::rank::EAPR_TOOLS;

/// The values published by Zhong et al. (ICSE 2024) for K = 1 to 9. They are only displayed, never used in a replay.
pub const PUBLISHED_TABLE_4: [(Metric, [f64; 9]); 7] = [
    (Metric::Correct, [54.0, 68.0, 78.0, 87.0, 86.0, 95.0, 101.0, 108.0, 109.0]),
    (Metric::Plausible, [89.0, 100.0, 113.0, 129.0, 133.0, 138.0, 146.0, 157.0, 160.0]),
    (Metric::Patches, [108.0, 159.0, 219.0, 278.0, 326.0, 389.0, 453.0, 478.0, 510.0]),
    (Metric::Tit, [1010.0, 1461.0, 1925.0, 2330.0, 2701.0, 3102.0, 3488.0, 3906.0, 4282.0]),
    (Metric::Hvt, [98.0, 117.0, 148.0, 175.0, 191.0, 214.0, 229.0, 257.0, 271.0]),
    (Metric::Tisp, [0.33, 0.39, 0.41, 0.44, 0.38, 0.41, 0.41, 0.42, 0.38]),
    (Metric::Hvsp, [0.20, 0.26, 0.27, 0.27, 0.22, 0.24, 0.25, 0.24, 0.21]),
];

const SAVINGS: [Metric; 2] = [Metric::Tisp, Metric::Hvsp];
const COMPARED: [StrategyName; 4] =
    [StrategyName::Pepr, StrategyName::Eapr, StrategyName::BestFirst, StrategyName::Random];

/// A figure of the paper.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
pub enum Figure {
    #[strum(serialize = "4")]
    TenTools,
    #[strum(serialize = "5")]
    Splits,
    #[strum(serialize = "6")]
    Ablations,
}

/// The panels of a figure.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FigureData {
    pub lines: Vec<LineChart>,
    pub boxes: Vec<BoxPlot>,
}

impl FigureData {
    pub fn to_svgs(&self) -> Vec<String> {
        self.lines.iter().map(LineChart::to_svg).chain(self.boxes.iter().map(BoxPlot::to_svg)).collect()
    }
}

impl Figure {
    pub fn caption(self) -> &'static str {
        match self {
            Self::TenTools => {
                "E-APR's original ten tools, each project held out. The paper trained E-APR on other benchmarks instead."
            }
            Self::Splits => "All tools, over the 20 three-project splits and every K.",
            Self::Ablations => "P-EPR on Math, trained on the other projects, with one part taken out or EMα changed.",
        }
    }

    pub fn protocol(self) -> Protocol {
        match self {
            Self::TenTools => Protocol::ByProject,
            Self::Splits => Protocol::Splits,
            Self::Ablations => Protocol::Math,
        }
    }

    /// Runs the experiments for this figure. Other settings, such as the formula, ties and seeds, come from `base`.
    pub fn compute(self, evidence: &Evidence, base: &Experiment, progress: &mut dyn FnMut(f64)) -> Result<FigureData> {
        let experiment = |strategies: &[_]| Experiment {
            protocol: self.protocol(),
            strategies: strategies.to_vec(),
            ..base.clone()
        };
        let mut data = FigureData::default();
        match self {
            Self::TenTools => {
                let mut experiment = experiment(&COMPARED);
                let others =
                    evidence.tools.iter().map(|tool| &tool.0).filter(|name| !EAPR_TOOLS.contains(&name.as_str()));
                experiment.options.excluded_tools = others.cloned().collect();
                let report = run(evidence, &experiment, progress)?;
                data.lines = SAVINGS.map(|metric| report.chart(metric)).into();
            }
            Self::Splits => {
                let report = run(evidence, &Experiment { max_k: 20, ..experiment(&COMPARED) }, progress)?;
                data.boxes = SAVINGS.map(|metric| box_plot(&report, metric)).into();
            }
            Self::Ablations => data.lines = ablations(evidence, &experiment(&[StrategyName::Pepr]), progress)?,
        }
        Ok(data)
    }
}

fn box_plot(report: &LabReport, metric: Metric) -> BoxPlot {
    let five_numbers = |strategy: StrategyName| {
        let samples = report.rows.iter().filter(|row| row.strategy == strategy).flat_map(|row| &row.samples);
        let mut values: Vec<_> = samples.map(|sample| sample[metric]).collect();
        (
            strategy.title().to_string(),
            strategy as usize,
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&mut values, share)),
        )
    };
    BoxPlot {
        title: metric.title().into(),
        boxes: COMPARED.map(five_numbers).into(),
        note: report.settings.to_string(),
    }
}

fn ablations(evidence: &Evidence, base: &Experiment, progress: &mut dyn FnMut(f64)) -> Result<Vec<LineChart>> {
    let variant = |name: &str, change: &dyn Fn(&mut Experiment)| {
        let mut experiment = Experiment { dynamic_update: true, initial_history: true, ..base.clone() };
        (experiment.options.use_patterns, experiment.options.use_error) = (true, true);
        change(&mut experiment);
        (name.to_string(), experiment)
    };
    let parts = vec![
        variant("P-EPR", &|_| {}),
        variant("No patterns", &|experiment| experiment.options.use_patterns = false),
        variant("No test error", &|experiment| experiment.options.use_error = false),
        variant("No dynamic update", &|experiment| experiment.dynamic_update = false),
        variant("No history", &|experiment| experiment.initial_history = false),
        variant("Best first", &|experiment| experiment.strategies = vec![StrategyName::BestFirst]),
    ];
    let alphas = [0.1, 0.3, 0.5, 0.7, 0.9]
        .map(|alpha| variant(&format!("EMα {alpha}"), &|experiment| experiment.options.alpha = alpha));
    let total = (parts.len() + alphas.len()) as f64;
    let (mut charts, mut done) = (Vec::new(), 0.0);
    for variants in [parts, alphas.into()] {
        let mut panels = SAVINGS.map(|metric| LabReport::default().chart(metric));
        // Reserve the best-first baseline's colour, so that it is the same in every figure.
        let mut colours = (0..).filter(|&colour| colour != StrategyName::BestFirst as usize);
        for (name, experiment) in variants {
            let is_baseline = experiment.strategies == [StrategyName::BestFirst];
            let colour = if is_baseline { StrategyName::BestFirst as usize } else { colours.next().unwrap_or(0) };
            let report = run(evidence, &experiment, &mut |share| progress((done + share) / total))?;
            for (panel, metric) in panels.iter_mut().zip(SAVINGS) {
                if panel.note.is_empty() {
                    panel.note = format!("For the first line: {}", report.settings);
                }
                let series = report.chart(metric).series.into_iter();
                panel.series.extend(series.map(|series| Series {
                    name: name.clone(),
                    colour,
                    band: Vec::new(),
                    id: None,
                    ..series
                }));
            }
            done += 1.0;
        }
        charts.extend(panels);
    }
    Ok(charts)
}

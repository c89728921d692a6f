//! What a test has made of the clock, the position, the network and the colour scheme, which every tab, frame and
//! worker is told: those that are open, and each new one before it runs.

use serde_json::json;

use crate::cdp::{Channel, Command, TargetKind, simulation};

const CLOCK_SCRIPT: &str = include_str!("../page/main/clock.js");

#[derive(Clone, Copy, Debug)]
pub(crate) enum Setting {
    Offline(bool),
    Position {
        latitude: f64,
        longitude: f64,
    },
    Dark(bool),
    /// Puts the clock's script in place. It comes once, and before any offset.
    Clock,
    /// In milliseconds. Documents that are open are told by a call of our script. In a worker, `fires` its timers.
    ClockOffset {
        offset: i64,
        fires: bool,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Surroundings {
    targets: Vec<(Channel, TargetKind)>,
    /// The latest of each kind.
    settings: Vec<Setting>,
}

impl Surroundings {
    /// What the new target must be told.
    pub(super) fn attached(&mut self, channel: &Channel, kind: TargetKind) -> Vec<Command> {
        self.targets.push((channel.clone(), kind));
        let mut commands = Vec::new();
        for setting in &self.settings {
            commands.extend(match *setting {
                // A popup has its first document already, and may keep that one's window.
                Setting::ClockOffset { offset, .. } if kind != TargetKind::Worker => {
                    Some(simulation::add_script(channel, &clock_order(offset, false), true))
                }
                Setting::ClockOffset { offset, .. } => Setting::ClockOffset { offset, fires: false }.to(channel, kind),
                other => other.to(channel, kind),
            });
        }
        commands
    }

    pub(super) fn detached(&mut self, channel: &Channel) {
        self.targets.retain(|(own, _)| own != channel);
    }

    /// What the targets that are open must be told.
    pub(crate) fn set(&mut self, setting: Setting) -> Vec<(TargetKind, Command)> {
        self.settings.retain(|other| std::mem::discriminant(other) != std::mem::discriminant(&setting));
        self.settings.push(setting);
        self.targets.iter().filter_map(|(channel, kind)| Some((*kind, setting.to(channel, *kind)?))).collect()
    }

    pub(crate) fn has_clock(&self) -> bool {
        self.settings.iter().any(|setting| matches!(setting, Setting::Clock))
    }

    pub(crate) fn clock_offset(&self) -> i64 {
        let offset = |setting: &Setting| if let Setting::ClockOffset { offset, .. } = setting { *offset } else { 0 };
        self.settings.iter().map(offset).sum()
    }
}

impl Setting {
    fn to(self, channel: &Channel, kind: TargetKind) -> Option<Command> {
        Some(match (self, kind) {
            (Self::Offline(is_offline), _) => simulation::set_offline(channel, is_offline),
            (Self::Position { latitude, longitude }, TargetKind::Tab) => {
                simulation::set_position(channel, latitude, longitude)
            }
            (Self::Dark(is_dark), TargetKind::Tab | TargetKind::Frame) => {
                simulation::set_colour_scheme(channel, is_dark)
            }
            (Self::Position { .. } | Self::Dark(_), _) => return None,
            (Self::Clock, TargetKind::Worker) => simulation::run_in_worker(channel, CLOCK_SCRIPT),
            (Self::Clock, _) => simulation::add_script(channel, CLOCK_SCRIPT, true),
            (Self::ClockOffset { offset, fires }, TargetKind::Worker) => {
                simulation::run_in_worker(channel, &clock_order(offset, fires))
            }
            (Self::ClockOffset { offset, .. }, _) => {
                simulation::add_script(channel, &clock_order(offset, false), false)
            }
        })
    }
}

fn clock_order(offset: i64, fires: bool) -> String {
    format!("globalThis[Symbol.for('troupe:clock')]({})", json!({"offset": offset, "fires": fires}))
}

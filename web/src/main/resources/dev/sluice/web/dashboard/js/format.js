// Figures and times for people.

const RELATIVE = new Intl.RelativeTimeFormat('en');

export function count(number) {
  return Math.round(number).toLocaleString('en');
}

export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
}

export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

export function duration(seconds) {
  if (seconds < 120) {
    return `${count(seconds)} s`;
  }
  return seconds < 7200 ? `${count(seconds / 60)} min` : `${count(seconds / 3600)} h`;
}

export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const [unit, size] = [['day', 86400], ['hour', 3600], ['minute', 60]].find(([, least]) => seconds >= least) ?? [];
  return unit ? RELATIVE.format(-Math.floor(seconds / size), unit) : 'just now';
}

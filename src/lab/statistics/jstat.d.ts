/** The package ships no types. These are the functions that the lab uses. */
declare module 'jstat' {
  const jStat: {
    readonly beta: {
      cdf(x: number, alpha: number, beta: number): number;
      inv(probability: number, alpha: number, beta: number): number;
    };
    readonly hypgeom: { cdf(x: number, population: number, successes: number, draws: number): number };
    readonly chisquare: { cdf(x: number, degreesOfFreedom: number): number };
  };
  export default jStat;
}

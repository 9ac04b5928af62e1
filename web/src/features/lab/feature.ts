import { FlaskConical } from 'lucide-react';
import { type Feature, page } from '../../shell/feature';

export const lab: Feature = {
  path: '/lab',
  label: { en: 'Lab', zh: '实验室' },
  icon: FlaskConical,
  isOpenTo: ({ can }) => can('read'),
  routes: [
    page('/lab', () => import('./datasets/datasets-page'), 'DatasetsPage'),
    page('/new/dataset', () => import('./datasets/new-dataset-page'), 'NewDatasetPage'),
    page('/lab/datasets/:name', () => import('./datasets/dataset-page'), 'DatasetPage', [
      page('', () => import('./datasets/experiments-tab'), 'ExperimentsTab'),
      page('rows', () => import('./datasets/rows-tab'), 'RowsTab'),
      page('label', () => import('./datasets/label-tab'), 'LabelTab'),
    ]),
    page('/lab/datasets/:name/import', () => import('./experiments/import-answers-page'), 'ImportAnswersPage'),
    page('/lab/experiments/:id', () => import('./experiments/experiment-page'), 'ExperimentPage', [
      page('', () => import('./experiments/report-tab'), 'ReportTab'),
      page('threshold', () => import('./thresholds/threshold-tab'), 'ThresholdTab'),
      page('compare', () => import('./experiments/compare-tab'), 'CompareTab'),
      page('rows', () => import('./experiments/results-tab'), 'ResultsTab'),
    ]),
    page('/lab/live', () => import('./live/live-page'), 'LivePage'),
    page('/lab/live/:name', () => import('./live/watch-page'), 'WatchPage'),
  ],
};

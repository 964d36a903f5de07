export { provideElectron } from '../cli/app/electron-binary';

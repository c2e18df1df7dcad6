export interface Device {
  viewport: { width: number; height: number };
  deviceScaleFactor: number;
  isMobile: boolean;
  userAgent?: string;
}

export const DESKTOP: Device = { viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1, isMobile: false };

const safari = (system: string, release: number) =>
  `Mozilla/5.0 (${system} OS ${release}_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/${release}.0 Mobile/15E148 Safari/604.1`;

const chrome = (system: string, form = 'Mobile ') =>
  `Mozilla/5.0 (Linux; Android ${system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 ${form}Safari/537.36`;

const handheld = (width: number, height: number, deviceScaleFactor: number, userAgent: string): Device => ({
  viewport: { width, height },
  deviceScaleFactor,
  isMobile: true,
  userAgent,
});

export const DEVICES = new Map(
  Object.entries({
    iphone14: handheld(390, 844, 3, safari('iPhone; CPU iPhone', 16)),
    iphone14pro: handheld(393, 852, 3, safari('iPhone; CPU iPhone', 16)),
    iphone15: handheld(393, 852, 3, safari('iPhone; CPU iPhone', 17)),
    pixel5: handheld(393, 851, 2.75, chrome('11; Pixel 5')),
    pixel7: handheld(412, 915, 2.625, chrome('14; Pixel 7')),
    ipadmini: handheld(768, 1024, 2, safari('iPad; CPU', 16)),
    ipadpro: handheld(834, 1194, 2, safari('iPad; CPU', 16)),
    galaxys9: handheld(360, 740, 4, chrome('10; SM-G960F')),
    galaxytabs4: handheld(712, 1138, 2.25, chrome('10; SM-T830', '')),
  }),
);

/** `iPhone 14 Pro` is `iphone14pro`. */
export function deviceNamed(name: string): Device | undefined {
  const plain = name.toLowerCase().replace(/[^a-z\d]/g, '');
  return plain === 'desktop' ? DESKTOP : DEVICES.get(plain);
}

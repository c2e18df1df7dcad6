<?php

// Composer writes the highest PHP that any installed package asks for into this file.
$check = is_file('vendor/composer/platform_check.php') ? file_get_contents('vendor/composer/platform_check.php') : '';

echo "\nready ", json_encode([
    'version' => PHP_VERSION,
    'id' => PHP_VERSION_ID,
    'isInstalled' => is_file('vendor/autoload.php'),
    'packagesNeed' => preg_match('~PHP_VERSION_ID >= (\d+)~', $check, $match) ? (int) $match[1] : 0,
]);

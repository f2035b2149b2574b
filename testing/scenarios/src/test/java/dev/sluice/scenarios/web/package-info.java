/** The dashboard and the API, on one running pipeline. */
package dev.sluice.scenarios.web;

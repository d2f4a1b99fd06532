// Shows each time in the reader's own zone. An update brings back the server's text, in UTC.
{
  let format;
  const localise = () => {
    for (const time of document.querySelectorAll("time[datetime]")) {
      // Slow to make, and most pages show no time.
      format ??= new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
      time.textContent = format.format(new Date(time.dateTime));
    }
  };
  localise();
  addEventListener("page:drawn", localise);
}
